"""Try two prompts against the stub and a local model. Name other models as arguments to try those instead.

The local model is a download of 3.4 GB. Its replies are cached, so a second run does not load it.
"""

import sys
from pathlib import Path

import autoalign

HERE = Path(__file__).parent

for llm in sys.argv[1:] or ["stub", "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"]:
    for prompt in (None, HERE / "terse_prompt.txt"):
        aligned = autoalign.align_types(HERE / "films.ttl", HERE / "movies.ttl", llm=llm, prompt=prompt)
        print(f"{llm} with {prompt.name if prompt else 'the built-in prompt'}: {len(aligned.pairs)} pairs")
        for pair in aligned.pairs:
            print(f"  {pair.source} = {pair.target}")
