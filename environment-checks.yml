# What the native tests and the C++ linters need. They are installed on first use, in the user's cache folder.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - gtest=1
  - clangxx=22
  - compiler-rt=22
