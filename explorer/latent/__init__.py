"""The Latent space page's parts: gathering the points, and the tools beside them."""
