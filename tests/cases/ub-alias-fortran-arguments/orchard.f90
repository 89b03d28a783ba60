! Smoothed yield of an orchard, and its yearly change.
program orchard
  use smooth
  implicit none
  real(dp) :: crop(5) = [41.2_dp, 38.7_dp, 44.9_dp, 47.3_dp, 36.1_dp], level, trend
  integer :: year
  level = 40
  do year = 1, 5
    call blend(level, level, crop(year), trend)
    write (*, '(i2, 2f10.4, i7)') year, level, trend, crates(level)
  end do
end program
