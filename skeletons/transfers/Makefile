NVCC = nvcc

tone: main.cu transfers.cu transfers.h
	$(NVCC) -O2 -g -lineinfo main.cu transfers.cu -o $@
