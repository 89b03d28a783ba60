program clock_drift
  implicit none
  character(32) :: word
  real(8) :: seconds, drift
  call get_command_argument(1, word)
  read (word, *) seconds
  drift = seconds * 2.3e-5
  print '(a, f16.12)', 'drift', drift + 0.25d0
end program
