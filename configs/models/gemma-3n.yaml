backend: transformers
model: google/gemma-3n-E4B-it
max_seconds: 30
vision: true
notes: Items with images need timm and torchvision. If the download is refused, accept its licence on the hub.
