"""Running models, here or on a server: requests, caches, keys and parallel calls."""
