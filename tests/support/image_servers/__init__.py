"""Loopback servers that hold a client to each image service's documented rules.

with OpenAIServer() as server:
    studio = Studio(folder, server.settings())   # or set `server.environment` for a subprocess
"""

from tests.support.image_servers.comfyui import ComfyUIServer
from tests.support.image_servers.flux import FluxServer
from tests.support.image_servers.gemini import GeminiServer
from tests.support.image_servers.openai import OpenAIServer
from tests.support.image_servers.sdapi import DrawThingsServer, SdApiServer, SdCppServer

CLOUD = [OpenAIServer, GeminiServer, FluxServer]
SELF_HOSTED = [ComfyUIServer, SdApiServer, SdCppServer, DrawThingsServer]
