"""Sentence encoders: three built in, and a protocol for your own."""

from skfairsum.encoders._base import SentenceEncoder
from skfairsum.encoders._hub import HubEncoder
from skfairsum.encoders._onnx import OnnxEncoder
from skfairsum.encoders._static import StaticEncoder

__all__ = ["HubEncoder", "OnnxEncoder", "SentenceEncoder", "StaticEncoder"]
