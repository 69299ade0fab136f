cmake_minimum_required(VERSION 3.18)
project(polynomial CUDA)
add_executable(main main.cu)
