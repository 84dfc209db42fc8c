"""The rules that every Age of Steam board shares. Nothing here knows of climbers."""
