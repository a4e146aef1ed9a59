"""Write a SmolLM2 model from the Hugging Face hub as a GGUF file: to_gguf.py REPOSITORY FILE

llama.cpp's conda package has no converter, and the upstream one needs torch.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (importing it teaches numpy bfloat16)
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def describe_network(writer, config):
    settings = {
        "num_hidden_layers": writer.add_block_count,
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
        "bos_token_id": writer.add_bos_token_id,
        "eos_token_id": writer.add_eos_token_id,
    }
    for key, add in settings.items():
        add(config[key])


def describe_tokenizer(writer, tokenizer):
    ids = tokenizer["model"]["vocab"]
    control = {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if id in control else gguf.TokenType.NORMAL for id in range(len(ids))]
    )


def add_weights(writer, config, weights):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in weights.items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # The hub keeps each head's rotary pairs in two halves; llama.cpp wants them side by side.
            halves = tensor.reshape(-1, 2, head_size // 2, config["hidden_size"])
            tensor = halves.transpose(0, 2, 1, 3).reshape(tensor.shape)
        precision = "float32" if tensor.ndim == 1 else "float16"
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor.astype(precision))


def main(repository, target):
    def fetch(name):
        return Path(hf_hub_download(repository, name, cache_dir=Path(target).parent / "hub"))

    config = json.loads(fetch("config.json").read_bytes())
    writer = gguf.GGUFWriter(target, arch="llama")
    describe_network(writer, config)
    describe_tokenizer(writer, json.loads(fetch("tokenizer.json").read_bytes()))
    add_weights(writer, config, load_file(fetch("model.safetensors")))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
