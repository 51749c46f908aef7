"""Saying texts in turn: whole or streamed, with a voice of its own or with another TTS."""
