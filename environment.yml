# The build tools. `npm run build` installs them once, in the user's cache folder.
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - eigen=5.0.1
  - cmake=4
  - ninja=1
