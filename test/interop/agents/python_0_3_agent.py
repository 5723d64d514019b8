"""An agent on a2a-sdk 0.3."""

import asyncio
import base64

import httpx
from a2a.grpc import a2a_pb2_grpc
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import BasePushNotificationSender, InMemoryPushNotificationConfigStore, InMemoryTaskStore
from a2a.types import AgentCard, FilePart, FileWithBytes, Part, TextPart
from a2a.utils import new_agent_text_message, new_task
from python_script import CARD, Executor, serve


class Agent(Executor):
    asking = {"final": True}
    new_task = staticmethod(new_task)
    new_message = staticmethod(new_agent_text_message)

    def text_part(self, text):
        return Part(TextPart(text=text))

    def png_part(self, content):
        return Part(FilePart(file=FileWithBytes(bytes=base64.b64encode(content).decode(), mime_type="image/png")))

    def bytes_of(self, part):
        return base64.b64decode(part.root.file.bytes)


def build(addresses, grpc_server):
    card = AgentCard(
        **CARD,
        url=addresses["JSONRPC"],
        additional_interfaces=[{"url": url, "transport": binding} for binding, url in addresses.items()],
        capabilities={"streaming": True, "push_notifications": True},
        supports_authenticated_extended_card=True,
    )
    extended = card.model_copy(update={"name": "Extended"})
    configs = InMemoryPushNotificationConfigStore()
    handler = DefaultRequestHandler(
        Agent(),
        InMemoryTaskStore(),
        push_config_store=configs,
        push_sender=BasePushNotificationSender(httpx.AsyncClient(trust_env=False), configs),
    )
    app = A2AStarletteApplication(card, handler, extended).build(rpc_url="/jsonrpc")
    app.mount("/rest", A2ARESTFastAPIApplication(card, handler, extended).build())
    # Its gRPC handler has one card, which GetAgentCard returns.
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(extended, handler), grpc_server)
    return app


asyncio.run(serve(build))
