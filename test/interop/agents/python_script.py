"""What the Python agents share. Each supplies the types of its own SDK version."""

import asyncio
import os
import socket
import sys
import threading

import grpc
import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import TaskUpdater

CARD = {
    "name": "Interop agent",
    "description": "Echoes a message.",
    "version": "1.0.0",
    "default_input_modes": ["text/plain"],
    "default_output_modes": ["text/plain"],
    "skills": [{"id": "echo", "name": "Echo", "description": "Echoes a message.", "tags": ["echo"]}],
}


class Executor(AgentExecutor):
    """A subclass supplies text_part, png_part, bytes_of, new_task and new_message."""

    asking = {}

    def __init__(self):
        self.held = {}

    async def execute(self, context, event_queue):
        text = context.get_user_input()
        if text == "tip":
            await event_queue.enqueue_event(self.new_message("Start early.", context_id=context.context_id))
            return
        if not context.current_task:
            await event_queue.enqueue_event(self.new_task(context.message))

        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        if text == "ask":
            await task.requires_input(task.new_agent_message([self.text_part("Which day?")]), **self.asking)
        elif text == "fail":
            await task.failed(task.new_agent_message([self.text_part("No luck.")]))
        elif text == "read":
            await task.add_artifact([self.text_part(self.bytes_of(context.message.parts[1]).hex())], last_chunk=True)
            await task.complete()
        elif text == "write":
            await task.add_artifact([self.png_part(b"\x89PNG\r\n\x1a\n" * 4)], last_chunk=True)
            await task.complete()
        elif text == "hold":
            self.held[context.task_id] = task
            while context.task_id in self.held:
                await task.start_work()
                await asyncio.sleep(0.2)
        else:
            await task.start_work()
            await asyncio.sleep(0.05)
            await task.add_artifact(list(context.message.parts), "echo", last_chunk=True)
            for index, word in enumerate(["one ", "two ", "two ", "three"]):
                await task.add_artifact([self.text_part(word)], "count", append=index > 0, last_chunk=index == 3)
            await task.complete()

    async def cancel(self, context, event_queue):
        # On the task's own queue: in 0.3, subscribers and webhooks never hear of what goes on the one passed here.
        await self.held.pop(context.task_id).cancel()


async def serve(build):
    """Calls build(addresses, grpc_server) for the web application, then serves both."""
    threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0)), daemon=True).start()
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    grpc_server = grpc.aio.server()
    addresses = {
        "JSONRPC": f"{url}/jsonrpc",
        "HTTP+JSON": f"{url}/rest",
        "GRPC": f"127.0.0.1:{grpc_server.add_insecure_port('127.0.0.1:0')}",
    }
    app = build(addresses, grpc_server)
    await grpc_server.start()
    print(url, flush=True)
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])
