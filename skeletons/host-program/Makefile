CFLAGS = -std=c17 -O2 -g -Wall

filter: main.c host.c host.h
	$(CC) $(CFLAGS) main.c host.c -o $@ -lOpenCL
