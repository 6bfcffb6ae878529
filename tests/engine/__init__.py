"""The native engine: its decoder, and that programs cannot tell it from the processor."""
