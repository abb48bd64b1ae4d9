"""The process that `projection.project` starts: it replaces a file of vectors by their projection."""

import sys

import numpy as np

from d2p.views.projection import TSNE_ITERATIONS, UMAP_EPOCHS


def main(method: str, dimensions: str, file: str) -> None:
    vectors = np.load(file)
    shared = {"n_components": int(dimensions), "random_state": 0}
    if method == "t-SNE":
        from sklearn.manifold import TSNE

        fitter = TSNE(perplexity=min(30, len(vectors) / 4), max_iter=TSNE_ITERATIONS, verbose=2, **shared)
    else:
        from umap import UMAP

        neighbours = min(15, len(vectors) - 1)
        fitter = UMAP(
            n_neighbors=neighbours, n_epochs=UMAP_EPOCHS, init="pca", n_jobs=1, verbose=True, **shared
        )
    np.save(file, fitter.fit_transform(vectors))


if __name__ == "__main__":
    main(*sys.argv[1:])
