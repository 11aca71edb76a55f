import skfairsum

project = "skfairsum"
author = copyright = "The skfairsum developers"
release = skfairsum.__version__

extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autosummary",
    "sphinx_gallery.gen_gallery",
]
exclude_patterns = ["_build"]
html_theme = "furo"
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_default_options = {"members": True, "inherited-members": "BaseEstimator"}
numpydoc_show_class_members = False
sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "auto_examples",
    "within_subsection_order": "FileNameSortKey",
    "download_all_examples": False,
    "write_computation_times": False,
}


def show_as_text(app, env, node, content):
    """Inherited docstrings link into scikit-learn's manual, which an offline build lacks."""
    source = node.source or ""
    return content if "docstring of sklearn." in source or "<autosummary>" in source else None


def setup(app):
    app.connect("missing-reference", show_as_text)
