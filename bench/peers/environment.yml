# The peers. `npm run bench` installs them once, in the user's cache folder.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pyroomacoustics=0.10.1
  - scikit-learn=1.9
  - mir_eval=0.8
