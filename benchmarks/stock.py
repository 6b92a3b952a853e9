"""The stock recipe: the candidates' JSON in the tool prompt of SmolLM2's model card, and free generation.

It runs on the same GGUF, llama.cpp build and cores as Deskhand, and keeps the state of whatever its prompt
shares with the one before.
"""

import json
import re
from pathlib import Path

import llama_cpp
from huggingface_hub import hf_hub_download

from deskhand.engine.catalogue import physical_cores

_CARD = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_MAX_TOKENS = 256


def bare_model(path):
    cores = physical_cores()
    return llama_cpp.Llama(str(path), n_ctx=8192, n_threads=cores, n_threads_batch=cores, verbose=False)


def _tool_prompt():
    card = Path(hf_hub_download(_CARD, "README.md")).read_text(encoding="utf-8")
    return re.search(r'system_prompt = Template\("""(.*?)"""\)', card, re.DOTALL)[1]


def _tool(manifest):
    """Without the parameters that Deskhand does not offer to the model either."""
    offered = {
        name: schema
        for name, schema in manifest.properties.items()
        if not schema.get("x-manual") and schema.get("format") != "password"
    }
    parameters = manifest.parameters | {"properties": offered}
    function = {"name": manifest.name, "description": manifest.description, "parameters": parameters}
    return {"type": "function", "function": function}


class Stock:
    def __init__(self, path):
        self._prompt = _tool_prompt()
        self._model = bare_model(path)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self._model.close()

    def call(self, request, candidates):
        """The name of the tool that the model calls first, or None, and its arguments."""
        tools = json.dumps([_tool(manifest) for manifest in candidates], ensure_ascii=False)
        messages = [
            {"role": "system", "content": self._prompt.replace("{{ tools }}", tools)},
            {"role": "user", "content": request},
        ]
        answer = self._model.create_chat_completion(
            messages, temperature=0, max_tokens=_MAX_TOKENS, stop=["</tool_call>"]
        )
        try:
            call = json.loads(answer["choices"][0]["message"]["content"].partition("<tool_call>")[2])[0]
            return call["name"], dict(call["arguments"])
        except (ValueError, LookupError, TypeError):
            return None, {}
