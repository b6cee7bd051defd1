cmake_minimum_required(VERSION 3.25)
project(unbraid C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(EMSCRIPTEN)
  # Eigen and KissFFT reach WebAssembly SIMD through Emscripten's SSE headers.
  add_compile_options(-msimd128 -msse2 -fwasm-exceptions)
else()
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

set(KISSFFT ${PROJECT_SOURCE_DIR}/node_modules/kissfft-js/src)
add_library(kissfft ${KISSFFT}/kiss_fft.c ${KISSFFT}/tools/kiss_fftr.c)
target_include_directories(kissfft SYSTEM PUBLIC ${KISSFFT} ${KISSFFT}/tools)
target_compile_definitions(kissfft PUBLIC USE_SIMD)

find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER CORE_SOURCES EXCLUDE REGEX "/cpp/(bindings|tests)/[^/]*$")
add_library(separation ${CORE_SOURCES})
target_include_directories(separation PUBLIC cpp)
target_link_libraries(separation PUBLIC kissfft Eigen3::Eigen)
target_compile_options(separation PUBLIC -Wall -Wextra -Wno-sign-compare)
target_precompile_headers(separation PRIVATE <Eigen/Core> <functional> <map> <string> <vector>)

if(EMSCRIPTEN)
  file(GLOB BINDING_SOURCES CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  add_executable(core ${BINDING_SOURCES})
  set_target_properties(core PROPERTIES SUFFIX .mjs)
  target_link_libraries(core separation embind)
  # The library hands the glue a compiled module, so one build serves pages, workers and Node.
  target_link_options(core PRIVATE -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
    -sINCOMING_MODULE_JS_API=instantiateWasm)
else()
  find_package(GTest REQUIRED)
  file(GLOB TEST_SOURCES CONFIGURE_DEPENDS cpp/tests/*.cpp)
  add_executable(core_tests ${TEST_SOURCES})
  target_link_libraries(core_tests separation GTest::gtest_main)
  target_precompile_headers(core_tests PRIVATE <Eigen/Core> <gtest/gtest.h>)
endif()
