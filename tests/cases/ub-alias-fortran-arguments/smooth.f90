module smooth
  implicit none
  integer, parameter :: dp = kind(1.0d0)
contains
  subroutine blend(new, old, seen, change)
    real(dp), intent(inout) :: new
    real(dp), intent(in) :: old, seen
    real(dp), intent(out) :: change
    new = 0.7_dp * old + 0.3_dp * seen
    change = new - old
  end subroutine

  function crates(tonnes) result(n)
    real(dp), intent(in) :: tonnes
    integer :: n
    n = ceiling(tonnes / 0.018_dp)
  end function
end module
