"""JSON and JSONL: exports of Prodigy, doccano and Label Studio, and Hugging Face rows."""
