# conda-forge's Emscripten pins a Binaryen too old to link with, so a newer one needs an environment of its own.
channels:
  - conda-forge
dependencies:
  - binaryen=121
