"""The sentence CNN: trained by Keras, then run and attributed in NumPy. Internal."""
