export const doctorApi = {};

export type DoctorEvents = Record<never, never>;
