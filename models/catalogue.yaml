# The models that Deskhand can download. Chat models are listed best first.
#   download_mb   what is fetched            memory_gb   what the machine needs to run it beside Deskhand
#   cores         physical cores below which it is too slow to recommend, unless there is a GPU
#   pre_tokenizer llama.cpp's name for it; only safetensors entries, which are converted, need one
#   thresholds    what routing has measured for this model; one without them is calibrated on first use
chat:
  - id: qwen3-4b
    title: Qwen3 4B Instruct
    repository: unsloth/Qwen3-4B-Instruct-2507-GGUF
    files: [Qwen3-4B-Instruct-2507-Q4_K_M.gguf]
    download_mb: 2500
    memory_gb: 16
    cores: 6
  - id: qwen3-1.7b
    title: Qwen3 1.7B
    repository: ggml-org/Qwen3-1.7B-GGUF
    files: [Qwen3-1.7B-Q4_K_M.gguf]
    download_mb: 1280
    memory_gb: 4
  - id: smollm2-1.7b
    title: SmolLM2 1.7B Instruct
    repository: HuggingFaceTB/SmolLM2-1.7B-Instruct
    files: &smollm2 [config.json, tokenizer.json, tokenizer_config.json, model.safetensors]
    pre_tokenizer: smollm
    download_mb: 3425
    thresholds: {judge_offset: -0.24, judge_scale: 2.0}
    memory_gb: 4
  - id: smollm2-360m
    title: SmolLM2 360M Instruct
    repository: HuggingFaceTB/SmolLM2-360M-Instruct
    files: *smollm2
    pre_tokenizer: smollm
    download_mb: 726
    memory_gb: 2
  - id: smollm2-135m
    title: SmolLM2 135M Instruct
    repository: HuggingFaceTB/SmolLM2-135M-Instruct
    files: *smollm2
    pre_tokenizer: smollm
    download_mb: 271
    memory_gb: 2

embedder:
  id: granite-embedding-107m-multilingual
  title: the embedding model
  repository: ibm-granite/granite-embedding-107m-multilingual
  files: &sentence-transformer
    - 1_Pooling/config.json
    - config.json
    - modules.json
    - sentence_bert_config.json
    - special_tokens_map.json
    - tokenizer.json
    - tokenizer_config.json
    - model.safetensors
  download_mb: 224

english_embedder:
  id: all-minilm-l6-v2
  title: the English embedding model
  repository: sentence-transformers/all-MiniLM-L6-v2
  files: *sentence-transformer
  download_mb: 92

reranker:
  id: ms-marco-minilm-l6-v2
  title: the reranker
  repository: cross-encoder/ms-marco-MiniLM-L6-v2
  files: [config.json, special_tokens_map.json, tokenizer.json, tokenizer_config.json, model.safetensors]
  download_mb: 92

# Optional: without it, the chat model writes every answer from documents.
reader:
  id: tinyroberta-squad2
  title: the reading model
  repository: deepset/tinyroberta-squad2
  files: [config.json, special_tokens_map.json, tokenizer.json, tokenizer_config.json, model.safetensors]
  download_mb: 328
