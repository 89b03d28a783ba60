# libsupc++ is the static part of the C++ runtime that holds the demangler; zlib checks a debug link's CRC.
LIBS += -lsupc++ -lz
