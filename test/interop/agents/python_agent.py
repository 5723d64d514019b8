"""An agent on a2a-sdk 1.x. With --jsonrpc-only it offers 1.0 JSON-RPC and nothing else."""

import asyncio
import sys

import httpx
from a2a.compat.v0_3 import a2a_v0_3_pb2_grpc
from a2a.compat.v0_3.grpc_handler import CompatGrpcHandler
from a2a.helpers import new_task_from_user_message, new_text_message
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import BasePushNotificationSender, InMemoryPushNotificationConfigStore, InMemoryTaskStore
from a2a.types import AgentCard, Part, a2a_pb2_grpc
from python_script import CARD, Executor, serve
from starlette.applications import Starlette


class Agent(Executor):
    new_task = staticmethod(new_task_from_user_message)
    new_message = staticmethod(new_text_message)

    def text_part(self, text):
        return Part(text=text)

    def png_part(self, content):
        return Part(raw=content, media_type="image/png")

    def bytes_of(self, part):
        return part.raw


def build(addresses, grpc_server):
    everything = "--jsonrpc-only" not in sys.argv
    interfaces = [
        {"url": url, "protocol_binding": binding, "protocol_version": version}
        for version in ["1.0", "0.3"]
        for binding, url in addresses.items()
    ]
    members = {
        **CARD,
        "supported_interfaces": interfaces if everything else interfaces[:1],
        "capabilities": {"streaming": True, "push_notifications": True, "extended_agent_card": True},
    }
    card = AgentCard(**members)
    configs = InMemoryPushNotificationConfigStore()
    handler = DefaultRequestHandler(
        Agent(),
        InMemoryTaskStore(),
        card,
        push_config_store=configs,
        push_sender=BasePushNotificationSender(httpx.AsyncClient(trust_env=False), configs),
        extended_agent_card=AgentCard(**{**members, "name": "Extended"}),
    )
    routes = create_agent_card_routes(card) + create_jsonrpc_routes(handler, "/jsonrpc", enable_v0_3_compat=everything)
    if everything:
        routes += create_rest_routes(handler, enable_v0_3_compat=True, path_prefix="/rest")
        a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(handler), grpc_server)
        a2a_v0_3_pb2_grpc.add_A2AServiceServicer_to_server(CompatGrpcHandler(handler), grpc_server)
    return Starlette(routes=routes)


asyncio.run(serve(build))
