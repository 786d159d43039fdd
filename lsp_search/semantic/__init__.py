"""Optional text embeddings from an ONNX model."""
