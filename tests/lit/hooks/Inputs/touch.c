void touch(char *bytes) { bytes[1] = 1; }
