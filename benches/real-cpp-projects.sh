# shellcheck shell=bash disable=SC2034 # The scripts that source this file read the variables.
# What the benchmarks know about each real project.

tidy_checks='-*,bugprone-use-after-move,modernize-pass-by-value,performance-use-std-move'
tidy_checks+=,performance-for-range-copy,performance-unnecessary-copy-initialization,performance-unnecessary-value-param

# Sets what differs between the projects.
describe() {
    scope=.
    targets=(all)
    options=()
    generated=
    # Pathspecs of the project's own code, without its tests, and the targets that its workload runs.
    own=()
    programs=()
    case $1 in
    jsoncpp)
        package=libjsoncpp
        options=(-DBUILD_STATIC_LIBS=OFF -DBUILD_OBJECT_LIBS=OFF -DJSONCPP_WITH_POST_BUILD_UNITTEST=OFF)
        ;;
    ninja)
        package=ninja-build
        targets=(ninja ninja_test)
        generated=build/browse_py.h
        own=(src ':!*_test.cc' ':!*_perftest.cc' ':!*_bench.cc' ':!src/test.*')
        programs=(ninja)
        ;;
    muparser)
        package=muparser
        targets=(t_ParserTest)
        options=(-DENABLE_OPENMP=OFF)
        ;;
    timew)
        package=timew
        targets=(timew_executable AtomicFileTest {data,Datafile,DatetimeParser,exclusion,helper}.t
            {interval,range,rules,util,TagInfoDatabase}.t)
        generated=generate_additional_help
        own=(src ':!src/libshared/test')
        programs=(timew_executable)
        ;;
    cmake)
        package=cmake
        scope=Source
        targets=(cmake ctest cpack CMakeLibTests testUVProcessChainHelper)
        options=(-DCMAKE_USE_OPENSSL=OFF)
        ;;
    spdlog)
        package=spdlog
        targets=(spdlog-utests)
        options=(-DSPDLOG_BUILD_TESTS=ON -DSPDLOG_BUILD_EXAMPLE=OFF -DSPDLOG_FMT_EXTERNAL=ON
            -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON)
        own=(include src ':!include/spdlog/fmt')
        ;;
    cli11)
        package=cli11
        options=(-DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON)
        own=(include)
        ;;
    wabt)
        package=wabt
        # Both need submodules that Debian's source lacks.
        options=(-DBUILD_TESTS=OFF -DBUILD_LIBWASM=OFF)
        generated=wasm2c_header_top.cc
        own=(include src ':!src/test-*' ':!src/prebuilt')
        programs=(wat2wasm wasm2wat)
        ;;
    # This one is only timed.
    ledger)
        package=ledger
        # clang-tidy can't read GCC's precompiled headers.
        options=(-DPRECOMPILE_SYSTEM_HH=OFF)
        ;;
    # The rest are only read, for their alarms.
    benchmark)
        package=benchmark
        options=(-DGIT_VERSION=1.7.1 -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF)
        ;;
    flatbuffers)
        package=flatbuffers
        options=(-DFLATBUFFERS_BUILD_TESTS=OFF -DFLATBUFFERS_BUILD_FLATLIB=OFF)
        ;;
    leveldb)
        package=leveldb
        options=(-DLEVELDB_BUILD_TESTS=OFF -DLEVELDB_BUILD_BENCHMARKS=OFF)
        ;;
    pqxx)
        package=libpqxx
        options=(-DSKIP_BUILD_TEST=ON)
        ;;
    yaml-cpp)
        package=yaml-cpp
        options=(-DYAML_CPP_BUILD_TESTS=OFF)
        ;;
    *)
        echo "error: unknown project '$1'; see benches/real-cpp-projects.sh" >&2
        exit 1
        ;;
    esac
}
