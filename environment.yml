# conda env create -f environment.yml && conda activate lmteach
name: lmteach
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - beautifulsoup4>=4.12
  - charset-normalizer>=3.3
  - contourpy>=1.2
  - formulaic>=1.2,<2
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter-server-mathjax>=0.2.6,<0.3
  - jupyter_client>=8
  - jupyter_core>=5.3
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - mpmath>=1.3
  - nbclient>=0.10
  - nbconvert-core>=7.16
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - packaging>=23
  - pandas>=2.2
  - pillow>=9.1
  - psutil>=5.9
  - pygments>=2.15
  - scipy>=1.13
  - sympy>=1.13
  - traitlets>=5.9
  - voila>=0.5.11,<0.6
  - pip
  - pip:
      - --editable .
