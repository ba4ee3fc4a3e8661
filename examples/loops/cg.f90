! Conjugate gradients on a tridiagonal system: one halo exchange and two sums in each step.
program cg
  implicit none
  integer, parameter :: n = 64, steps = 10
  double precision :: x(n), r(n), p(n), q(n), rho, previous, alpha
  integer :: step
  !hpf$ distribute (block) :: x, r, p, q

  x = 0
  q = 0
  r = 0
  r(2:n-1) = 1
  p = r
  rho = dot_product(r, r)
  do step = 1, steps
    q(2:n-1) = 2.5d0*p(2:n-1) - p(:n-2) - p(3:)
    alpha = rho / dot_product(p, q)
    x = x + alpha*p
    r = r - alpha*q
    previous = rho
    rho = dot_product(r, r)
    p = r + rho/previous*p
  end do

  print '(a,es10.3)', 'residual:', sqrt(rho)
end program cg
