module gauging
  implicit none
  integer, parameter :: n = 4000
contains
  subroutine profile(stage, depth, speed)
    real(8), intent(in) :: stage
    real(8), intent(out) :: depth(n), speed(n)
    real(8) :: x
    integer :: i
    !$omp parallel do num_threads(2) private(x)
    do i = 1, n
      x = (i - 0.5d0) / n
      depth(i) = 4 * stage * x * (1 - x)
      speed(i) = 0.83d0 * sqrt(depth(i))
    end do
  end subroutine

  function discharge(depth, speed, dx) result(q)
    real(8), intent(in) :: depth(n), speed(n), dx
    real(8) :: q
    integer :: i
    q = 0
    !$omp parallel do num_threads(2) reduction(+:q)
    do i = 1, n
      q = q + depth(i) * speed(i) * dx
    end do
  end function

  function wetted_area(v) result(y)
    real(8), intent(in) :: v(:)
    real(8) :: y
    integer :: j
    y = 0
    do j = 1, size(v)
      y = y + 0.0125d0 * v(j)
    end do
  end function
end module

program river
  use gauging
  implicit none
  real(8) :: depth(n), speed(n), stage, q
  integer :: reach
  do reach = 1, 6
    stage = 1.1d0 + 0.37d0 * reach
    call profile(stage, depth, speed)
    q = discharge(depth, speed, 0.0125d0)
    write (*, '(a, i2, a, f8.3, a, es24.16)') 'reach', reach, ' deepest', maxval(depth), ' flow', q
  end do
  write (*, '(a, f12.2)') 'last section, m2', wetted_area(depth)
end program
