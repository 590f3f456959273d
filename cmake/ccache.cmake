# Compiles through ccache if it is installed. It affects only the targets that are defined after it.
# A launcher that is already set stays, so -DCMAKE_CXX_COMPILER_LAUNCHER= switches it off for C++.
find_program(ccache_program ccache NO_CACHE)
foreach(language C CXX)
  if(ccache_program AND NOT DEFINED CMAKE_${language}_COMPILER_LAUNCHER)
    set(CMAKE_${language}_COMPILER_LAUNCHER ${ccache_program})
  endif()
endforeach()
