NVCC ?= nvcc

main: main.cu polynomial.cu
	$(NVCC) -O3 $< -o $@
