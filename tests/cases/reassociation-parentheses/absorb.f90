program absorbed
  implicit none
  character(32) :: word
  real :: reservoir, inflow, gauged
  call get_command_argument(1, word)
  read (word, *) reservoir
  call get_command_argument(2, word)
  read (word, *) inflow
  gauged = (reservoir + inflow) - reservoir
  print '(a, f8.3)', 'gauged', gauged * 2
end program
