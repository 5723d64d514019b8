"""Runs one story against an agent with the official client, and prints what it was given as JSON.

Arguments: the agent's URL, then the bindings to run it on.
"""

import asyncio
import json
import sys
import uuid

import grpc
import httpx
from a2a.client import ClientConfig, create_client
from a2a.types import CancelTaskRequest, GetTaskRequest, Message, Part, Role, SendMessageRequest
from a2a.utils.errors import A2AError
from google.protobuf.json_format import MessageToDict


async def connect(url, binding, **settings):
    config = ClientConfig(
        httpx_client=httpx.AsyncClient(trust_env=False, timeout=30),
        grpc_channel_factory=lambda address: grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]),
        supported_protocol_bindings=[binding],
        **settings,
    )
    return await create_client(url, config)


async def send(client, text, **ids):
    message = Message(message_id=str(uuid.uuid4()), role=Role.ROLE_USER, parts=[Part(text=text)], **ids)
    return [MessageToDict(event) async for event in client.send_message(SendMessageRequest(message=message))]


async def story(url, binding):
    streaming = await connect(url, binding)
    waiting = await connect(url, binding, streaming=False)
    polling = await connect(url, binding, streaming=False, polling=True)
    got = {"streamed": await send(streaming, "hello"), "direct": await send(waiting, "tip")}

    got["question"] = await send(waiting, "ask")
    task = got["question"][0]["task"]
    got["answer"] = await send(waiting, "Friday", task_id=task["id"], context_id=task["contextId"])
    got["fetched"] = MessageToDict(await waiting.get_task(GetTaskRequest(id=task["id"])))

    got["held"] = await send(polling, "hold")
    got["canceled"] = MessageToDict(await polling.cancel_task(CancelTaskRequest(id=got["held"][0]["task"]["id"])))
    try:
        await waiting.get_task(GetTaskRequest(id="no-such-task"))
    except A2AError as error:
        got["missing"] = f"{type(error).__name__}: {error}".replace(url, "")
    for client in (streaming, waiting, polling):
        await client.close()
    return got


async def main(url, *bindings):
    print(json.dumps({binding: await story(url, binding) for binding in bindings}))


asyncio.run(main(*sys.argv[1:]))
