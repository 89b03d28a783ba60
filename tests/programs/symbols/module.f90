! Module procedures, dummy arguments and arrays with their own bounds.
module strata
  implicit none
  real(8) :: depth(0:4, 3)
contains
  real(8) function pressure(density, layers)
    real(8), intent(in) :: density, layers(4)
    pressure = density / layers(3) / depth(1, 2)
  end function
end module

program survey
  use strata
  implicit none
  real(8) :: values(4)
  read *, values, depth
  print *, pressure(values(1), values)
end program
