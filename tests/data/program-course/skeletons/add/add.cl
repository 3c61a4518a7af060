// Write the kernel add here.
