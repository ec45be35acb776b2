"""Making the models. Nothing else in the package imports PyTorch."""
