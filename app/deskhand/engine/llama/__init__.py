"""What runs inside the llama.cpp worker. The host never imports it."""
