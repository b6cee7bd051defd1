cmake_minimum_required(VERSION 3.25)
project(unbraid C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(EMSCRIPTEN)
  # Eigen and KissFFT reach WebAssembly SIMD through Emscripten's SSE headers.
  add_compile_options(-msimd128 -msse2 -fwasm-exceptions)
  # Type names are most of what RTTI adds to the download, and nothing reads them.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-rtti> -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
else()
  add_compile_options(-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

set(KISSFFT ${PROJECT_SOURCE_DIR}/node_modules/kissfft-js/src)
add_library(kissfft ${KISSFFT}/kiss_fft.c ${KISSFFT}/tools/kiss_fftr.c)
target_include_directories(kissfft SYSTEM PUBLIC ${KISSFFT} ${KISSFFT}/tools)
target_compile_definitions(kissfft PUBLIC USE_SIMD)

# conda provides Eigen and GoogleTest; beside a plain emsdk, those that are not installed are downloaded.
include(FetchContent)
find_package(Eigen3 QUIET NO_MODULE)
if(NOT Eigen3_FOUND)
  FetchContent_Declare(eigen GIT_REPOSITORY https://gitlab.com/libeigen/eigen.git GIT_TAG 5.0.1 GIT_SHALLOW ON
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(eigen)
  add_library(Eigen3::Eigen INTERFACE IMPORTED)
  target_include_directories(Eigen3::Eigen INTERFACE ${eigen_SOURCE_DIR})
endif()

file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER CORE_SOURCES EXCLUDE REGEX "/cpp/(bindings|tests)/[^/]*$")
add_library(separation ${CORE_SOURCES})
target_include_directories(separation PUBLIC cpp)
target_link_libraries(separation PUBLIC kissfft Eigen3::Eigen)
# Samples are checked to be finite, so complex products need no library call to sort out infinities.
target_compile_options(separation PUBLIC -Wall -Wextra -Wno-sign-compare -fcx-limited-range)
target_precompile_headers(separation PRIVATE <Eigen/Core> <algorithm> <chrono> <functional> <map> <string> <vector>)

if(EMSCRIPTEN)
  file(GLOB BINDING_SOURCES CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  add_executable(core ${BINDING_SOURCES})
  set_target_properties(core PROPERTIES SUFFIX .mjs)
  # The module is downloaded, so it is built for size. Kernels must unroll; code that only steers need not even inline.
  function(optimise level)
    list(JOIN ARGN "|" names)
    list(FILTER CORE_SOURCES INCLUDE REGEX "/(${names})[.]cpp$")
    set_source_files_properties(${CORE_SOURCES} PROPERTIES COMPILE_OPTIONS ${level} SKIP_PRECOMPILE_HEADERS ON)
  endfunction()
  optimise(-O3 bin_algebra capsules census clustering correlations demixing dots fastmnmf full_rank_fit nmf projection
    scores stft)
  optimise(-Oz align auto bauss cacgmm evaluation excerpt filter fullrank gain_demixing infomax offsets plots
    recoverability request separation ssp_convolutive survey table)
  target_compile_options(kissfft PRIVATE -O3)
  target_compile_options(core PRIVATE -Oz)
  target_link_libraries(core separation embind)
  # The library hands the glue a compiled module, so one build serves pages, workers and Node.
  target_link_options(core PRIVATE -Oz -fno-rtti -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
    -sINCOMING_MODULE_JS_API=instantiateWasm
    -sTEXTDECODER=1) # an AudioWorklet has none, and -Oz would count on one
else()
  FetchContent_Declare(GTest GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.17.0 GIT_SHALLOW ON
    FIND_PACKAGE_ARGS)
  FetchContent_MakeAvailable(GTest)
  file(GLOB TEST_SOURCES CONFIGURE_DEPENDS cpp/tests/*.cpp)
  add_executable(core_tests ${TEST_SOURCES})
  target_link_libraries(core_tests separation GTest::gtest_main)
  target_precompile_headers(core_tests PRIVATE <Eigen/Core> <gtest/gtest.h>)
endif()
