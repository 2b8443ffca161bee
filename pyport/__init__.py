"""Port numerical code from MATLAB/Octave to Python, and know that the port is right."""
