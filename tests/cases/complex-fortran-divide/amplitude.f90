program transmission
  implicit none
  character(32) :: word
  complex :: passed, incoming, ratio
  call get_command_argument(1, word)
  read (word, *) passed
  call get_command_argument(2, word)
  read (word, *) incoming
  ratio = passed / incoming
  print '(2es12.3)', ratio
end program
