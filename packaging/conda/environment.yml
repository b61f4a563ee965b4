# Clang and the newest release of every library, on Linux. The preset `conda` builds with them.
name: passlens
channels: [conda-forge]
dependencies:
  - clangxx
  - lld
  - llvm-openmp
  - cmake
  - ninja
  - pkg-config
  - qt6-main
  - libgl-devel
  - graphviz
  - expat
  - zlib
  - flatbuffers
  - libprotobuf
  - onednn
  - lua
  - cli11
  - fmt
  - nlohmann_json
  - libzip
  - xxhash
  - mimalloc
  - rapidcheck
