appId: app.a2a-lens.desktop
artifactName: a2a-lens-${version}-${os}-${arch}.${ext}
icon: assets/icon.png
directories:
  output: release
  buildResources: assets

# The native files are prebuilt, and npm installs those of the machine it runs on: build each system's app on that system.
npmRebuild: false
files:
  - dist/**
  - LICENSE
  - '!node_modules/@napi-rs/*-musl*/**'
asarUnpack:
  - '**/*.node'

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: a2atrace
    name: A2A Lens trace
    description: A recorded conversation with an agent
    mimeType: application/x-a2atrace
    role: Viewer

mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  oneClick: false
  # File associations are registered only by an installation for all users.
  perMachine: true
linux:
  target: [AppImage, deb]
  # The command line owns the name a2a-lens.
  executableName: a2a-lens-desktop
  category: Development
  icon: assets/icon.svg
  maintainer: A2A Lens contributors
  syncDesktopName: true
