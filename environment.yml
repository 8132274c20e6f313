# The numerical libraries are pinned to the versions in requirements.txt.
name: tstats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - matplotlib-base=3.11.2
  - numpy=2.4.6
  - pandas=3.0.6
  - patsy=1.0.3
  - scipy=1.17.1
  - seaborn=0.13.2
  - statsmodels=0.15.0
  - jinja2
  - latex2mathml
  - markdown-it-py
  - mdit-py-plugins
  - nbformat
  - openpyxl
  - tqdm
  # Running and building the book
  - hatchling
  - jupyter-book>=1.0.4,<2
  - jupyterlab
  - lxml
  - python-build
  - python-pptx
  # Testing it
  - hypothesis
  - nbval>=0.11
  - pytest
  - pytest-xdist
  - pip
  - pip:
      - sphinx-mathjax-offline==0.0.2
      - -e .
