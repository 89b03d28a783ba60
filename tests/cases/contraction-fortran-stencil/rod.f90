module conduction
  implicit none
contains
  subroutine relax(t, r)
    real(8), intent(inout) :: t(:)
    real(8), intent(in) :: r
    real(8) :: curvature(size(t) - 2)
    integer :: n
    n = size(t)
    curvature = (t(1:n-2) + t(3:n)) - 2 * t(2:n-1)
    t(2:n-1) = t(2:n-1) + r * curvature
  end subroutine
end module

program rod
  use conduction
  implicit none
  character(32) :: word
  real(8) :: t(12), r, cost
  integer :: step
  call get_command_argument(1, word)
  read (word, *) r
  t = 20
  t(1) = 100
  cost = 0
  do step = 1, 60
    cost = cost * 1.01d0 + r
    call relax(t, r)
  end do
  if (cost > 1000) print *, 'over budget'
  print '(3f22.16)', t(4), t(7), t(10)
end program
